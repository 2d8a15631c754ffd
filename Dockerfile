FROM python:3.11-slim
COPY . /source
RUN pip install --no-cache-dir /source && useradd --create-home lab
USER lab
EXPOSE 8501
CMD ["overfit-lab", "--server.address", "0.0.0.0", "--server.headless", "true"]
