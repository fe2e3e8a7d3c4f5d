FROM golang:1.26.8-alpine3.23 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /lesionlab .

FROM alpine:3.23.4
# docker-compose.yml uses curl to make the bucket and to check a worker's health.
RUN apk add --no-cache ca-certificates curl tzdata && adduser -D -u 10001 lesionlab
COPY --from=build /lesionlab /usr/local/bin/lesionlab
USER 10001:10001
ENTRYPOINT ["lesionlab"]
