/** Opens a job's outputs, and makes their writers. */
@NullMarked
package org.urlonce.run.output;

import org.jspecify.annotations.NullMarked;
