#include "wavelab.h"

int wavelab_abi() { return 1; }
