package org.example.tinyrt;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class TinyRTTest {
  @Test
  void hasAVersion() {
    assertTrue(TinyRT.version().matches("\\d+\\.\\d+\\.\\d+"), TinyRT.version());
  }

  @Test
  void addsTwoMatrices() {
    Tensor sum = TinyRT.run("cpu", "Add", new Tensor(1, 2, 1, 2), new Tensor(1, 2, 10, 20));
    assertEquals(2, sum.columns());
    assertArrayEquals(new float[] {11, 22}, sum.values());
  }

  @Test
  void throwsWhatTheLibraryReports() {
    assertThrows(TinyRTException.class, () -> TinyRT.run("cpu", "Cube", new Tensor(1, 1, 3)));
    assertThrows(TinyRTException.class, () -> TinyRT.run("abacus", "Relu", new Tensor(1, 1, 3)));
  }
}
