package org.example.tinyrt;

/** A matrix of floats, stored row by row. */
public final class Tensor {
  private final int rows;
  private final int columns;
  final float[] values;

  /** Copies the values, of which there must be rows times columns. */
  public Tensor(int rows, int columns, float... values) {
    if (rows < 0 || columns < 0 || (long) rows * columns != values.length) {
      throw new IllegalArgumentException(values.length + " values do not fill " + rows + " by " + columns);
    }
    this.rows = rows;
    this.columns = columns;
    this.values = values.clone();
  }

  public int rows() {
    return rows;
  }

  public int columns() {
    return columns;
  }

  /** Returns a copy of the values. */
  public float[] values() {
    return values.clone();
  }
}
