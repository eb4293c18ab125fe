/** Reads the key's columns of Parquet files, and copies rows a column at a time. It is no API. */
@NullMarked
package org.urlonce.parquet;

import org.jspecify.annotations.NullMarked;
