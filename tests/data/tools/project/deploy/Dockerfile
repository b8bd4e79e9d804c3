FROM debian:latest
RUN cd /tmp && echo $HOME
