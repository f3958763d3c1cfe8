# shellcheck shell=bash
# Certificates and kubeconfigs. They outlive `down`, so that an open window reconnects after the next `up`.

PKI_DIR=$DEMO_DIR/pki

make_certificate() { # NAME SUBJECT [OPENSSL-OPTION...]
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 825 \
    -keyout "$PKI_DIR/$1.key" -out "$PKI_DIR/$1.crt" -subj "$2" "${@:3}"
}

make_certificates() {
  local signed=(-CA "$PKI_DIR/ca.crt" -CAkey "$PKI_DIR/ca.key" -addext basicConstraints=CA:FALSE)
  local names=IP:127.0.0.1,IP:10.88.0.1,IP:10.96.0.1,DNS:localhost,DNS:kubernetes,DNS:kubernetes.default.svc
  rm -rf "$PKI_DIR" && mkdir "$PKI_DIR" &&
    openssl genrsa -out "$PKI_DIR/service-accounts.key" 2048 &&
    make_certificate ca /CN=gpuperch-demo-ca -addext keyUsage=critical,keyCertSign &&
    make_certificate server /CN=apiserver "${signed[@]}" -addext "subjectAltName=$names" &&
    make_certificate node /CN=demo-node/O=system:masters "${signed[@]}" &&
    make_certificate demo-user /CN=demo-user/O=system:masters "${signed[@]}"
}

print_kubeconfig() { # USER PORT
  cat <<END
apiVersion: v1
kind: Config
current-context: gpuperch-demo
contexts:
  - name: gpuperch-demo
    context: {cluster: gpuperch-demo, user: $1, namespace: default}
clusters:
  - name: gpuperch-demo
    cluster:
      server: https://127.0.0.1:$2
      certificate-authority-data: $(base64 -w0 "$PKI_DIR/ca.crt")
users:
  - name: $1
    user:
      client-certificate-data: $(base64 -w0 "$PKI_DIR/$1.crt")
      client-key-data: $(base64 -w0 "$PKI_DIR/$1.key")
END
}

write_credentials() {
  local year=$((365 * 24 * 3600))
  # The user's certificate is made last, so it also shows that the set is complete.
  openssl x509 -checkend $year -noout -in "$PKI_DIR/demo-user.crt" &>/dev/null ||
    make_certificates &>"$LOG_DIR/openssl.log" || die "OpenSSL 3 could not make the certificates: see $LOG_DIR/openssl.log."
  (
    umask 077
    print_kubeconfig node 6443 >"$RUN_DIR/kubeconfig"
    print_kubeconfig demo-user "$PORT" >"$KUBECONFIG_FILE"
  )
}
