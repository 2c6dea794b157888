# A small internet of network namespaces: `wan`, where servers run at $wan_ip, and homes 1 and 2, each
# behind a router of its own. It needs root, iproute2 and nftables. Set `net` to a name for the whole,
# so that several can stand side by side.

net=hitstop
wan_ip=10.77.0.1

# Given `wan`, `router1`, `home1` and so on, runs a command there.
at() {
  ip netns exec "$net-$1" "${@:2}"
}

# Given `cone` or `symmetric`, builds it with routers of that kind. A cone NAT gives a socket one port
# for everyone whom it calls, and a symmetric one gives it a new port for each.
build_homes() {
  local ports='' place n
  [[ $1 == cone ]] || ports=fully-random
  for place in wan router1 router2 home1 home2; do
    ip netns add "$net-$place"
    at "$place" ip link set lo up
  done
  # Like a real server, it has a route for the homes' private addresses, which leads nowhere. coturn
  # ends an allocation that sends to an address without one.
  at wan ip -batch - <<END
link add name internet type bridge
address add $wan_ip/16 dev internet
link set internet up
END
  for n in 1 2; do
    at "router$n" ip -batch - <<END
link add name outside type veth peer name line$n netns $net-wan
link add name inside type veth peer name eth0 netns $net-home$n
address add 10.77.0.1$n/24 dev outside
address add 10.77.$n.1/24 dev inside
link set outside up
link set inside up
END
    at wan ip link set "line$n" master internet up
    at "home$n" ip -batch - <<END
address add 10.77.$n.2/24 dev eth0
link set eth0 up
route add default via 10.77.$n.1
END
    at "router$n" tee /proc/sys/net/ipv4/ip_forward <<<1 >/dev/null
    # Without the firewall, a packet that came before the hole was punched would take its port.
    at "router$n" nft "table ip router {
      chain nat { type nat hook postrouting priority srcnat; oifname outside masquerade $ports; }
      chain firewall { type filter hook input priority filter; iifname outside ct state new drop; }
      chain faults { type filter hook forward priority filter; }
    }"
  done
}

# Given a home's number and an nftables match, makes its router drop those packets in both directions.
drop_packets() {
  at "router$1" nft "add rule ip router faults ${*:2} drop"
}

mend_router() {
  at "router$1" nft flush chain ip router faults
}

# Given the start of their names, removes these namespaces and ends what runs in them.
remove_homes() {
  local name
  for name in $(ip netns list | awk -v start="$1" 'index($1, start) == 1 { print $1 }'); do
    ip netns pids "$name" | xargs -r kill -KILL 2>/dev/null || true
    ip netns delete "$name"
  done
}
