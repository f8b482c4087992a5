#pragma once

#include <functional>

namespace relctl {

// Turns SIGINT, SIGTERM and SIGHUP into a request that long jobs poll, so that they can clean up.
void catch_interrupts();

// After that many seconds the program is interrupted, by SIGALRM.
void interrupt_after(unsigned seconds);

// Does work that must follow an interrupt too. Only a further signal stops it.
void despite_interrupt(const std::function<void()>& work);

// The signal that asked the program to stop, or 0.
int interrupt_signal();

void throw_if_interrupted();

}  // namespace relctl
