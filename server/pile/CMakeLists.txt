rubble_module(rubble_pile PUBLIC rubble_core)
# Nothing reads floating-point flags, and saying so lets GCC vectorise comparisons. No result changes.
target_compile_options(rubble_pile PRIVATE -fno-trapping-math)
set_source_files_properties(kernels/avx2.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_source_files_properties(kernels/avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
