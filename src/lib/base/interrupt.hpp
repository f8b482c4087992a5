#pragma once

namespace relctl {

// Turns SIGINT, SIGTERM and SIGHUP into a request that long jobs poll, so that they can clean up.
void catch_interrupts();

// The signal that asked the program to stop, or 0.
int interrupt_signal();

void throw_if_interrupted();

}  // namespace relctl
