package org.example.tinyrt;

/** A failure that the native library reported. */
public final class TinyRTException extends RuntimeException {
  private static final long serialVersionUID = 1;

  // Only native code calls this, so the AAR's ProGuard rules must keep it.
  TinyRTException(String message) {
    super(message);
  }
}
