/** Test files that look like a crawl. */
@NullMarked
package org.urlonce.cli.generate;

import org.jspecify.annotations.NullMarked;
