/** Runs a job in splits, as tasks that a cluster hands to its machines. */
@NullMarked
package org.urlonce.split;

import org.jspecify.annotations.NullMarked;
