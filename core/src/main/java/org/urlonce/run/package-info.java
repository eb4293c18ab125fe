/**
 * Drives a job on one machine. The packages below this one check it, plan it, resume it and open
 * its outputs.
 */
@NullMarked
package org.urlonce.run;

import org.jspecify.annotations.NullMarked;
