#pragma once

namespace gpuperch {

/// The input that a message is about: the wizard shows the message there, and the command line names the flag.
enum class Field {
    None,
    Name,
    Namespace,
    Image,
    Command,
    Code,
    Includes,
    Requirements,
    WorkingDir,
    Environment,
    Gpus,
    Cpu,
    CpuLimit,
    Memory,
    MemoryLimit,
    SharedMemory,
    Volumes,
    Ports,
    ServiceType,
    LogDir,
    BucketSecret,
    BucketEndpoint,
    BoardImage,
    PullSecret,
    PullPolicy,
    SecretEnvironment,
    User,
    Group,
    FsGroup,
    Retries,
    TimeLimit,
    Workers,
    Framework,
    ParameterServers,
    Operator,
    HadoopUser,
    Domain,
    Principal,
    Keytab,
    RemoteConf,
    Sweep,
    Output, ///< The paths that a copy or a sweep's run writes. Its messages name their own flags.
    Extras, ///< Its messages name their flag themselves.
};

} // namespace gpuperch
