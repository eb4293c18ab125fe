/** Checks a job against its files, shares out the memory, and connects the stages. */
@NullMarked
package org.urlonce.run;

import org.jspecify.annotations.NullMarked;
