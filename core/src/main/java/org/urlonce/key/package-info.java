/**
 * The steps from a value to its key: rules, filters, and projection to a host or domain. And ranks.
 */
@NullMarked
package org.urlonce.key;

import org.jspecify.annotations.NullMarked;
