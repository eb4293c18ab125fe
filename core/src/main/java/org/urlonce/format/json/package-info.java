/** JSON Lines: checks each line in place, and finds the values at some paths. */
@NullMarked
package org.urlonce.format.json;

import org.jspecify.annotations.NullMarked;
