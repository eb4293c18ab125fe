/** Checks that the keys which were read show that the job names the right fields and lists. */
@NullMarked
package org.urlonce.read.check;

import org.jspecify.annotations.NullMarked;
