package org.urlonce.decide;

import java.io.Closeable;
import org.urlonce.group.KeySink;

/** Gives verdicts on the groups that one thread drains. It is closed even after a failure. */
public interface GroupSink extends KeySink, Closeable {}
