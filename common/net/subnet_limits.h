#pragma once

#include <vector>

#include "common/net/crypto.h"
#include "common/net/datagram.h"
#include "common/net/rates.h"

namespace rubble {

/// A rate limit for each subnet, in fixed memory. Some share one, and nobody can choose with whom.
class SubnetLimits {
public:
    SubnetLimits(double per_s, double burst) : limits_(4096, RateLimit(per_s, burst)) {}

    RateLimit& of(const Address& address) {
        const Key hash = digest({salt_, subnet_of(address)});
        return limits_[(hash[0] | hash[1] << 8) % limits_.size()];
    }

private:
    Key salt_ = random_key();
    std::vector<RateLimit> limits_;
};

}  // namespace rubble
