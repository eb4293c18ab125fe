/** Refuses outputs that would destroy an input, a store or each other. */
@NullMarked
package org.urlonce.run.check;

import org.jspecify.annotations.NullMarked;
