/** The benchmark: urlonce and its peers on the same inputs, in the same run. */
@NullMarked
package org.urlonce.bench;

import org.jspecify.annotations.NullMarked;
