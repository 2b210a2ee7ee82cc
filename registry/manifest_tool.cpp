// Writes the manifest of each plugin library named. `rostrum_add_plugin` runs it after linking.
#include <registry/manifest.hpp>

#include <cstdio>

int main(int count, char** arguments) {
    const rostrum_status status = rostrum::to_status([&] {
        for (const char* library : std::span(arguments, count).subspan(1))
            rostrum::registry::manifests_of(library);
    });
    if (status.code != ROSTRUM_OK) std::fprintf(stderr, "error: %s\n", status.message);
    return status.code == ROSTRUM_OK ? 0 : 1;
}
