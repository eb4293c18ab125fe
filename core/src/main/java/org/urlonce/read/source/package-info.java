/** Finds a job's files and pipes, also in directories and archives. */
@NullMarked
package org.urlonce.read.source;

import org.jspecify.annotations.NullMarked;
