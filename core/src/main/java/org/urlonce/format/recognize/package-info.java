/** Says which format a file has, and refuses files and options that do not suit each other. */
@NullMarked
package org.urlonce.format.recognize;

import org.jspecify.annotations.NullMarked;
