/** Where output goes: streams, and files and directories that appear whole or not at all. */
@NullMarked
package org.urlonce.publish;

import org.jspecify.annotations.NullMarked;
