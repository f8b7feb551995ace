# Result writers: a leaf target, which the tuner plugin does not link.
