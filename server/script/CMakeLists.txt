# Lua's C++ build, whose errors unwind the stack as exceptions. It is linked statically, so that an update of
# the system cannot change a replay, and so that some of its calls can go to redirects.cpp instead.
find_path(LUA_INCLUDE_DIR lua.h PATH_SUFFIXES lua5.4 REQUIRED)
find_library(LUA_ARCHIVE liblua5.4-c++.a REQUIRED)

# Its calls into the C library are renamed in a copy of the archive, which leaves all other code alone.
set(renames --redefine-sym __snprintf_chk=rubble_lua_snprintf_chk)
foreach(name acos asin atan2 clock cos exp fmod log log10 log2 pow sin snprintf strcoll tan time)
    list(APPEND renames --redefine-sym ${name}=rubble_lua_${name})
endforeach()
set(redirected ${CMAKE_CURRENT_BINARY_DIR}/liblua-redirected.a)
# Tables get a comparison of long strings of their own.
execute_process(COMMAND ${CMAKE_AR} t ${LUA_ARCHIVE} OUTPUT_VARIABLE members COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "ltable[^\n]*" tables "${members}")
add_custom_command(OUTPUT ${redirected} DEPENDS ${LUA_ARCHIVE} VERBATIM
    COMMAND ${CMAKE_OBJCOPY} ${renames} ${LUA_ARCHIVE} ${redirected}
    COMMAND ${CMAKE_AR} x ${redirected} ${tables}
    COMMAND ${CMAKE_OBJCOPY} --redefine-sym _Z13luaS_eqlngstrP7TStringS0_=rubble_lua_equal_keys ${tables}
    COMMAND ${CMAKE_AR} rs ${redirected} ${tables})
add_custom_target(rubble_lua_archive DEPENDS ${redirected})

add_library(rubble_lua INTERFACE)
add_dependencies(rubble_lua rubble_lua_archive)
target_include_directories(rubble_lua SYSTEM INTERFACE ${LUA_INCLUDE_DIR})
target_link_libraries(rubble_lua INTERFACE ${redirected})
# Calls from one of its files to another.
foreach(symbol lua_geti _Z9luaS_hashPKcmj _Z8luaS_newP9lua_StatePKc _Z13luaS_eqlngstrP7TStringS0_
        _Z10luaT_gettmP5Table3TMSP7TString _Z15luaT_getvarargsP9lua_StateP8CallInfoP10StackValuei
        _Z9luaH_getnP5Table _Z8luaH_getP5TablePK6TValue _Z14luaH_finishsetP9lua_StateP5TablePK6TValueS5_PS3_
        _Z11luaH_resizeP9lua_StateP5Tablejj _Z16luaH_resizearrayP9lua_StateP5Tablej _Z11luaC_fullgcP9lua_Statei)
    target_link_options(rubble_lua INTERFACE LINKER:--wrap=${symbol})
endforeach()

rubble_module(rubble_script PUBLIC rubble_core PRIVATE rubble_lua)
