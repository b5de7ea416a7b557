# The client core's libraries, for any toolchain, under the target names that an ordinary build gives them.
# Those that are only headers come from this machine's -dev packages, and the rest from Debian's sources.
if(DEFINED ENV{XDG_CACHE_HOME})
    set(cache $ENV{XDG_CACHE_HOME})
else()
    set(cache $ENV{HOME}/.cache)
endif()
set(RUBBLE_SOURCES ${cache}/rubble/sources CACHE PATH "Where Debian's sources of the libraries are kept")
execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/fetch-sources ${RUBBLE_SOURCES} COMMAND_ERROR_IS_FATAL ANY)

# Links, since the rest of /usr/include is for this machine alone.
set(portable ${PROJECT_BINARY_DIR}/portable)
file(MAKE_DIRECTORY ${portable})
foreach(name asio asio.hpp flatbuffers nlohmann utf8 utf8.h xxhash.h)
    file(CREATE_LINK /usr/include/${name} ${portable}/${name} SYMBOLIC)
endforeach()
include_directories(SYSTEM ${portable})
set(RUBBLE_FLATBUFFERS_INCLUDE ${portable} CACHE PATH "")
add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)

# The other arguments are patterns for the sources, under `folder`.
function(rubble_source_library target folder headers)
    list(TRANSFORM ARGN PREPEND ${RUBBLE_SOURCES}/${folder}/)
    file(GLOB sources ${ARGN})
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} SYSTEM PUBLIC ${RUBBLE_SOURCES}/${folder}/${headers})
    target_compile_options(${target} PRIVATE -w)
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF C_VISIBILITY_PRESET hidden)
endfunction()

rubble_source_library(source_fmt fmtlib include src/format.cc)
add_library(fmt::fmt ALIAS source_fmt)

rubble_source_library(source_zlib zlib . adler32.c compress.c crc32.c deflate.c inf*.c trees.c zutil.c)
rubble_source_library(source_spng libspng spng spng/spng.c)
target_compile_definitions(source_spng PUBLIC SPNG_STATIC PRIVATE SPNG_DISABLE_OPT)
target_link_libraries(source_spng PRIVATE source_zlib)

rubble_source_library(source_zstd libzstd lib lib/common/*.c lib/compress/*.c lib/decompress/*.c)
target_compile_definitions(source_zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_TRACE=0 DYNAMIC_BMI2=0)
if(EMSCRIPTEN)
    # One decoder of each kind, for a smaller page.
    target_compile_definitions(source_zstd PRIVATE HUF_FORCE_DECOMPRESS_X1 ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT
                                                   ZSTD_NO_INLINE)
endif()
# A client only unpacks, so the packer is there to link, and is not worth the time that inlining it takes.
file(GLOB packer ${RUBBLE_SOURCES}/libzstd/lib/compress/*.c)
set_source_files_properties(${packer} PROPERTIES COMPILE_OPTIONS "-O0;-DZSTD_NO_INLINE")

add_library(PkgConfig::core_libraries INTERFACE IMPORTED)
target_link_libraries(PkgConfig::core_libraries INTERFACE source_spng source_zstd)
target_compile_definitions(PkgConfig::core_libraries INTERFACE XXH_INLINE_ALL)

# What common/net calls, and what sodium_init() refers to.
rubble_source_library(source_sodium libsodium/src/libsodium include
    sodium/co*.c sodium/runtime.c sodium/utils.c randombytes/*.c randombytes/sysrandom/*.c
    crypto_aead/chacha20poly1305/sodium/*.c crypto_core/ed25519/core_ed25519.c crypto_core/ed25519/ref10/*.c
    crypto_core/salsa/ref/*.c crypto_generichash/*.c crypto_generichash/blake2b/ref/*-ref.c
    crypto_generichash/blake2b/ref/generichash_blake2b.c crypto_hash/sha512/cp/*.c crypto_kx/*.c
    crypto_onetimeauth/poly1305/*.c crypto_onetimeauth/poly1305/donna/*.c crypto_pwhash/argon2/argon2-core.c
    crypto_pwhash/argon2/*-ref.c crypto_pwhash/argon2/blake2b-long.c crypto_scalarmult/*.c
    crypto_scalarmult/curve25519/*.c crypto_scalarmult/*25519/ref10/*.c crypto_sign/*.c crypto_sign/ed25519/*.c
    crypto_sign/ed25519/ref10/keypair.c crypto_sign/ed25519/ref10/open.c crypto_sign/ed25519/ref10/sign.c
    crypto_stream/chacha20/*.c crypto_stream/chacha20/ref/*.c crypto_stream/salsa20/*.c
    crypto_stream/salsa20/ref/*.c crypto_verify/sodium/*.c)
set(sodium_headers ${RUBBLE_SOURCES}/libsodium/src/libsodium/include/sodium)
configure_file(${RUBBLE_SOURCES}/libsodium/builds/msvc/version.h ${portable}/sodium/version.h COPYONLY)
target_include_directories(source_sodium SYSTEM PUBLIC ${sodium_headers} PRIVATE ${portable}/sodium)
target_compile_definitions(source_sodium PUBLIC SODIUM_STATIC PRIVATE CONFIGURED=1 NATIVE_LITTLE_ENDIAN)
target_compile_options(source_sodium PRIVATE -fno-strict-aliasing -fno-strict-overflow)
add_library(PkgConfig::sodium ALIAS source_sodium)
