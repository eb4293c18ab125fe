/** The same job on Spark: the core's formats, keys and rules around two or three shuffles. */
@NullMarked
package org.urlonce.spark;

import org.jspecify.annotations.NullMarked;
