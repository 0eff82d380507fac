add_library(tinyrt_jni SHARED src/main/native/tinyrt_jni.c)
target_link_libraries(tinyrt_jni PRIVATE tinyrt)
set_target_properties(tinyrt_jni PROPERTIES C_VISIBILITY_PRESET hidden)

# The NDK has jni.h among its system headers.
if(NOT ANDROID)
  # With a component named, FindJNI no longer insists on AWT, which a headless JDK lacks.
  find_package(JNI REQUIRED OPTIONAL_COMPONENTS JVM)
  target_link_libraries(tinyrt_jni PRIVATE JNI::JNI)
endif()
if(WIN32)
  set_target_properties(tinyrt_jni PROPERTIES PREFIX "")
endif()
if(MINGW)
  # Without it, 32-bit names end in @N, which a JVM does not look for.
  target_link_options(tinyrt_jni PRIVATE -Wl,--kill-at)
endif()

install(TARGETS tinyrt_jni LIBRARY COMPONENT runtime RUNTIME COMPONENT runtime ARCHIVE COMPONENT development)
