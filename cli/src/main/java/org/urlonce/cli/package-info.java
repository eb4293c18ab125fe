/** The command: options in, one library call, and messages and an exit status out. */
@NullMarked
package org.urlonce.cli;

import org.jspecify.annotations.NullMarked;
