/** Measuring processes, and showing the results. */
@NullMarked
package org.urlonce.cli.compare;

import org.jspecify.annotations.NullMarked;
