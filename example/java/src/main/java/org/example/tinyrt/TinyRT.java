package org.example.tinyrt;

import java.util.Objects;

/** Runs tinyrt's operators. */
public final class TinyRT {
  static {
    Platform.loadLibrary("tinyrt_jni");
  }

  private TinyRT() {}

  /** Returns the version of the native library. */
  public static native String version();

  /** Describes the system that the library is running on. */
  public static String system() {
    return Platform.describe();
  }

  /**
   * Runs one operator.
   *
   * @param backend "cpu", or another that the library was built with
   * @param op "Add", "Dense", "Relu" or "Softmax"
   * @throws TinyRTException if either is unknown, or the inputs do not fit the operator
   */
  public static Tensor run(String backend, String op, Tensor... inputs) {
    float[][] values = new float[inputs.length][];
    int[] shapes = new int[2 * inputs.length];
    for (int i = 0; i < inputs.length; i++) {
      values[i] = inputs[i].values;
      shapes[2 * i] = inputs[i].rows();
      shapes[2 * i + 1] = inputs[i].columns();
    }
    int[] shape = new int[2];
    float[] output =
        compute(Objects.requireNonNull(backend), Objects.requireNonNull(op), values, shapes, shape);
    return new Tensor(shape[0], shape[1], output);
  }

  private static native float[] compute(
      String backend, String op, float[][] values, int[] shapes, int[] outputShape);
}
