#pragma once

#include <QString>

namespace gpuperch {

/// What an Xid, the code of an error that NVIDIA's driver reports, says about a GPU.
struct XidMeaning
{
    enum Cause {
        Program,  ///< Most likely a program's own mistake. The GPU can go on.
        Passing,  ///< The GPU or its driver had a fault, but it can go on.
        Hardware, ///< The GPU needs a reset or a repair.
    };

    Cause cause = Passing;
    QString text; ///< What happened and what helps, as sentences whose subject is the GPU.
};

/// Explains a code. The causes follow the immediate actions in NVIDIA's Xid catalogue.
[[nodiscard]] XidMeaning meaningOfXid(int code);

} // namespace gpuperch
