rosbag2_bagfile_information:
  version: 8
  storage_identifier: mcap
  starting_time:
    nanoseconds_since_epoch: 1799074540395089150
  duration:
    nanoseconds: 33500000000
  message_count: 337
  topics_with_message_count:
  - topic_metadata:
      name: /event
      type: atron_ros/msg/Event
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:
        2\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n    sec:
        9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n
        \   sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:
        false\n"
      type_description_hash: RIHS01_96572a42eda7b595ec40175a3b72171d2ec68f09d52324d642c41d3d01fbdb1a
    message_count: 336
  - topic_metadata:
      name: /run_info
      type: atron_ros/msg/RunInfo
      serialization_format: cdr
      offered_qos_profiles: "- history: 1\n  depth: 10\n  reliability: 1\n  durability:
        1\n  deadline:\n    sec: 9223372036\n    nsec: 854775807\n  lifespan:\n    sec:
        9223372036\n    nsec: 854775807\n  liveliness: 1\n  liveliness_lease_duration:\n
        \   sec: 9223372036\n    nsec: 854775807\n  avoid_ros_namespace_conventions:
        false\n"
      type_description_hash: RIHS01_e437dec7d6731b526c02363913d1285a1444ebc4417d6e3dabfae1c107301b33
    message_count: 1
  compression_format: ''
  compression_mode: ''
  relative_file_paths:
  - village_1_0.mcap
  files:
  - path: village_1_0.mcap
    starting_time:
      nanoseconds_since_epoch: 1799074540395089150
    duration:
      nanoseconds: 33500000000
    message_count: 337
  custom_data: null
  ros_distro: jazzy
