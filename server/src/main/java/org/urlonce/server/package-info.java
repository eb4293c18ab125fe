/** Serves a seen store in Redis's protocol. It knows the store only by its API. */
@NullMarked
package org.urlonce.server;

import org.jspecify.annotations.NullMarked;
