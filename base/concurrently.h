#pragma once

#include "base/steps.h"

namespace gpuperch {

/// Calls `act(item, next)` for every item, with at most `limit` under way at a time. After a failure it starts no more,
/// and reports that failure once those under way have ended.
template <typename Item, typename Act>
void forEachConcurrently(const QList<Item> &items, int limit, QObject *owner, const Act &act,
                         const Callback<void> &done)
{
    struct Shared
    {
        qsizetype next = 0;
        int workers = 0;
        Result<void> outcome;
    };
    const auto shared = std::make_shared<Shared>(Shared{.workers = limit});
    // A worker may have to take every item, so it has a turn for each.
    const auto takeTurn = [=](const Item &, const Callback<void> &next) {
        if (shared->next == items.size() || !shared->outcome)
            next(failure({Error::Cancelled}));
        else
            act(items[shared->next++], [=](const Result<void> &outcome) {
                if (shared->outcome)
                    shared->outcome = outcome;
                next({});
            });
    };
    for (int worker = 0; worker < limit; ++worker) {
        forEachInTurn(items, owner, takeTurn, [=](const Result<void> &) {
            if (--shared->workers == 0)
                done(shared->outcome);
        });
    }
}

} // namespace gpuperch
