// Opens a library with every symbol bound, using nothing but the builder's old system libraries.
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char** arguments) {
    for (int i = 1; i < count; ++i) {
        if (dlopen(arguments[i], RTLD_NOW | RTLD_LOCAL) == NULL) {
            fprintf(stderr, "%s\n", dlerror());
            return 1;
        }
    }
    return 0;
}
