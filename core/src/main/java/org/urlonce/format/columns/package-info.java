/** Files that store columns. The module {@code parquet} does their reading and copying. */
@NullMarked
package org.urlonce.format.columns;

import org.jspecify.annotations.NullMarked;
