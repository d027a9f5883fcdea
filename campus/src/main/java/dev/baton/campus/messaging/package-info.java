/** What leaves the application: events that are stored with the change that caused them, then delivered. */
@NullMarked
package dev.baton.campus.messaging;

import org.jspecify.annotations.NullMarked;
