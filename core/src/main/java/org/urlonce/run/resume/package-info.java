/** Finds out what a job with {@code --resume} has done already. */
@NullMarked
package org.urlonce.run.resume;

import org.jspecify.annotations.NullMarked;
