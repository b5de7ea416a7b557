# Lua's C++ build, whose errors unwind the stack as exceptions. It is linked statically, so that an update of
# the system cannot change a replay, and so that some of its calls can go to redirects.cpp instead.
find_path(LUA_INCLUDE_DIR lua.h PATH_SUFFIXES lua5.4 REQUIRED)
find_library(LUA_ARCHIVE liblua5.4-c++.a REQUIRED)

# Its calls into the C library are renamed in a copy of the archive, which leaves all other code alone.
set(renames --redefine-sym __snprintf_chk=rubble_lua_snprintf_chk)
foreach(name acos asin atan2 clock cos exp fmod log log10 log2 memcmp pow sin snprintf strcoll tan time)
    list(APPEND renames --redefine-sym ${name}=rubble_lua_${name})
endforeach()
set(redirected ${CMAKE_CURRENT_BINARY_DIR}/liblua-redirected.a)
add_custom_command(OUTPUT ${redirected} COMMAND ${CMAKE_OBJCOPY} ${renames} ${LUA_ARCHIVE} ${redirected}
                   DEPENDS ${LUA_ARCHIVE} VERBATIM)
add_custom_target(rubble_lua_archive DEPENDS ${redirected})

add_library(rubble_lua INTERFACE)
add_dependencies(rubble_lua rubble_lua_archive)
target_include_directories(rubble_lua SYSTEM INTERFACE ${LUA_INCLUDE_DIR})
target_link_libraries(rubble_lua INTERFACE ${redirected})
# Calls from one of its files to another: luaS_hash, luaT_gettm and lua_geti.
target_link_options(rubble_lua INTERFACE
                    LINKER:--wrap=_Z9luaS_hashPKcmj,--wrap=_Z10luaT_gettmP5Table3TMSP7TString,--wrap=lua_geti)

rubble_module(rubble_script PUBLIC rubble_core PRIVATE rubble_lua)
