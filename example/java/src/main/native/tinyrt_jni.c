/* The native methods of org.example.tinyrt.TinyRT. */
#include <jni.h>
#include <tinyrt/tinyrt.h>

/* With the header that --build_java writes, the compiler checks these functions against the Java. */
#if __has_include("org_example_tinyrt_TinyRT.h")
#include "org_example_tinyrt_TinyRT.h"
#endif

enum { MAX_INPUTS = 3 };

static void throw_status(JNIEnv *env, tinyrt_status status) {
  jclass exception = (*env)->FindClass(env, "org/example/tinyrt/TinyRTException");
  if (exception) (*env)->ThrowNew(env, exception, tinyrt_status_text(status));
}

/* Runs the operator into a new array, and leaves its rows and columns in shape. */
static jfloatArray run(JNIEnv *env, const char *backend, const char *op, const tinyrt_tensor *inputs, size_t count,
                       jintArray shape) {
  tinyrt_tensor output = {0};
  tinyrt_status status = tinyrt_output_shape(op, inputs, count, &output);
  if (status != TINYRT_OK) {
    throw_status(env, status);
    return NULL;
  }
  jint size[2] = {(jint)output.rows, (jint)output.cols};
  (*env)->SetIntArrayRegion(env, shape, 0, 2, size);
  jlong length = (jlong)size[0] * size[1];
  if (length != (jsize)length) {
    throw_status(env, TINYRT_BAD_SHAPE);
    return NULL;
  }
  jfloatArray result = (*env)->NewFloatArray(env, (jsize)length);
  if (!result || !(output.data = (*env)->GetFloatArrayElements(env, result, NULL))) return NULL;
  status = tinyrt_run(backend, op, inputs, count, &output);
  (*env)->ReleaseFloatArrayElements(env, result, output.data, 0);
  if (status != TINYRT_OK) throw_status(env, status);
  return result;
}

JNIEXPORT jstring JNICALL Java_org_example_tinyrt_TinyRT_version(JNIEnv *env, jclass type) {
  (void)type;
  return (*env)->NewStringUTF(env, tinyrt_version());
}

JNIEXPORT jfloatArray JNICALL Java_org_example_tinyrt_TinyRT_compute(JNIEnv *env, jclass type, jstring backend,
                                                                     jstring op, jobjectArray values, jintArray shapes,
                                                                     jintArray output_shape) {
  (void)type;
  jsize count = (*env)->GetArrayLength(env, values);
  if (count > MAX_INPUTS) {
    throw_status(env, TINYRT_BAD_SHAPE);
    return NULL;
  }
  jint sizes[2 * MAX_INPUTS];
  (*env)->GetIntArrayRegion(env, shapes, 0, 2 * count, sizes);

  /* Each step runs only if those before it did not run out of memory. */
  jfloatArray arrays[MAX_INPUTS], result = NULL;
  tinyrt_tensor inputs[MAX_INPUTS] = {{0}};
  jsize held = 0;
  for (; held < count; held++) {
    arrays[held] = (*env)->GetObjectArrayElement(env, values, held);
    float *data = (*env)->GetFloatArrayElements(env, arrays[held], NULL);
    if (!data) break;
    inputs[held] = (tinyrt_tensor){data, (size_t)sizes[2 * held], (size_t)sizes[2 * held + 1]};
  }
  const char *backend_name = held == count ? (*env)->GetStringUTFChars(env, backend, NULL) : NULL;
  const char *op_name = backend_name ? (*env)->GetStringUTFChars(env, op, NULL) : NULL;
  if (op_name) {
    result = run(env, backend_name, op_name, inputs, (size_t)count, output_shape);
    (*env)->ReleaseStringUTFChars(env, op, op_name);
  }
  if (backend_name) (*env)->ReleaseStringUTFChars(env, backend, backend_name);
  while (held-- > 0) (*env)->ReleaseFloatArrayElements(env, arrays[held], inputs[held].data, JNI_ABORT);
  return result;
}
