/** Makes the files of an installation that come from the command's options. */
@NullMarked
package org.urlonce.dist;

import org.jspecify.annotations.NullMarked;
