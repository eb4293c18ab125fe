/** Takes URLs out of any text, table or JSON. */
@NullMarked
package org.urlonce.format.extract;

import org.jspecify.annotations.NullMarked;
