/** Lock speed on a cluster, and with a replica. */
@NullMarked
package dev.baton.bench.deployments;

import org.jspecify.annotations.NullMarked;
