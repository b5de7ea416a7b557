#include "client/library/system/stay_loaded.h"

#ifdef _WIN32
#include <windows.h>
#endif

namespace rubble {

// Elsewhere the linker's `nodelete` does it.
void stay_loaded() {
#ifdef _WIN32
    static const wchar_t in_this_library = 0;
    HMODULE library = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       &in_this_library, &library);
#endif
}

}  // namespace rubble
