package org.example.tinyrt;

import android.os.Build;

/** Android's half of what differs between platforms. */
final class Platform {
  private Platform() {}

  /** The app's package holds the libraries, and the system finds what they need. */
  public static void loadLibrary(String name) {
    System.loadLibrary(name);
  }

  public static String describe() {
    String system = "android-" + Build.SUPPORTED_ABIS[0];
    // Without this test, the build would fail: the field is newer than min_sdk.
    if (Build.VERSION.SDK_INT >= Build.VERSION_CODES.S) {
      return system + " (" + Build.SOC_MODEL + ")";
    }
    return system;
  }
}
