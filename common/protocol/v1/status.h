#pragma once

#include "common/protocol/update.h"

// What a client of protocol 1 can be told. Its decoder refuses a long key, and a long text in any event.
namespace rubble::v1 {

/// Without attributes, and without the values that have long keys.
View downgraded(View view);

/// The same for its status. Chat becomes a message, and other new events are left out.
Update downgraded(Update update);

}  // namespace rubble::v1
